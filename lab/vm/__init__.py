"""Other kernels and other processors, under qemu's software emulation."""
