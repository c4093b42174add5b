# A library with one export, and one container that holds a cubin and PTX.
.data
.globl cudnn_ops_infer_version
.type cudnn_ops_infer_version, @object
.size cudnn_ops_infer_version, 4
cudnn_ops_infer_version: .long 0x91300

.macro entry kind, version
.short \kind, 0x101
.long 64
.quad 8
.long 0, 0
.short 7, \version
.long 90, 0, 0
.quad 0x11, 0, 0, 0
.endm

.section .nv_fatbin, "a"
.balign 8
.long 0xba55ed50
.short 1, 16
.quad 144
entry 2, 1
entry 1, 8

.section .note.GNU-stack, ""
