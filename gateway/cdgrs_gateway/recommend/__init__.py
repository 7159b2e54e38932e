"""What the gateway keeps for recommendations: members' cached contexts, and saved answers."""
