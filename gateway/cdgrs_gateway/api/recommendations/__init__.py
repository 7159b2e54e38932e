"""RecommendationService: from callers' messages to the domains', and back."""
