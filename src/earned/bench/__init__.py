"""The `bench` workflow: how often each model invents policy, with intervals and paired tests."""
