"""The protein tagger: a linear-chain CRF over its own fine tokens."""
