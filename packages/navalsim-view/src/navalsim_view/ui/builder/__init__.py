"""The Battle Builder, with its conditions and officers screens."""
