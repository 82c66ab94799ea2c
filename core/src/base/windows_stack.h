/* Windows aligns the stack to 16 bytes, but gcc spills wider vectors there with moves that need 32
 * or 64 (GCC bug 54412). These macros have the assembler write the unaligned moves, which are as
 * fast. Its option -muse-unaligned-vector-move does the same, but needs a newer binutils than
 * R 4.2's. */
#ifndef GK_WINDOWS_STACK_H
#define GK_WINDOWS_STACK_H

#if defined(_WIN32) && !defined(__clang__)
#define GK_UNALIGNED(aligned, unaligned)                                                           \
  __asm__(".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm")
GK_UNALIGNED(vmovapd, vmovupd);
GK_UNALIGNED(vmovaps, vmovups);
GK_UNALIGNED(vmovdqa, vmovdqu);
GK_UNALIGNED(vmovdqa32, vmovdqu32);
GK_UNALIGNED(vmovdqa64, vmovdqu64);
#endif

#endif
