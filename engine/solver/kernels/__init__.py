"""The parts of the solver that numba compiles. They see only numbers and arrays."""
