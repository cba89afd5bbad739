# Corrections to what earned infers. Everything here is optional; `earned schema earned` lists every key.

# Each rule may be error, warning or off.
rules:
  false-promise: error
  false-verification: error
  wrong-number: error
  wrong-fact: error
  fabricated-record: error
  invented-policy: error
  empty-commitment: warning

# The tool map. `earned check LOG --explain` shows what is inferred.
