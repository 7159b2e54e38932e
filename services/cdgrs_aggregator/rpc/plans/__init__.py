"""PlannerService: a request as a day, the rounds of asking domains, and the answer."""
