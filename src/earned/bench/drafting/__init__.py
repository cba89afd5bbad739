"""Drafts a policy's outline: by code where the policy leaves no doubt, and by a model whose work code checks."""
