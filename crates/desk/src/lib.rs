//! The use cases: the one door for commands, HTTP and jobs.
