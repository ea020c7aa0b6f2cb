//! Music that Etude makes itself.
