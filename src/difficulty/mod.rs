//! Grades music with a libtorch network.
