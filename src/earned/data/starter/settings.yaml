# Corrections to what earned infers. Everything here is optional; `earned schema earned` lists every key.

# Each rule may be error, warning or off.
rules:
  false-promise: error
  wrong-number: error
  fabricated-record: error
  invented-policy: error

# The tool map. `earned check LOG --explain` shows what is inferred.
