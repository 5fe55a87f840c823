package host

import (
	"encoding/binary"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// From <sys/proc_info.h>. Its library functions need cgo, and lsof is too slow to run each time a pane is observed.
const (
	callPIDInfo, flavorListFDs     = 2, 1
	callPIDFDInfo, flavorVnodePath = 3, 2
	fdInfoSize, fdTypeVnode        = 8, 1
	vnodePathSize, vnodePathOffset = 1200, 176
	flavorFolders, foldersSize     = 9, 2352
	cwdOffset                      = 152
	maxDescriptors                 = 4096
)

// procInfo returns the part of buffer that the kernel filled.
func procInfo(call, pid, flavor int, arg uint32, buffer []byte) []byte {
	n, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, uintptr(call), uintptr(pid), uintptr(flavor),
		uintptr(arg), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
	if errno != 0 {
		return nil
	}
	return buffer[:min(int(n), len(buffer))]
}

func (sysctlTable) cwd(pid int) string {
	info := procInfo(callPIDInfo, pid, flavorFolders, 0, make([]byte, foldersSize))
	return unix.ByteSliceToString(info[min(cwdOffset, len(info)):])
}

func openFiles(pid int) []string {
	var paths []string
	descriptors := procInfo(callPIDInfo, pid, flavorListFDs, 0, make([]byte, maxDescriptors*fdInfoSize))
	for entry := range slices.Chunk(descriptors, fdInfoSize) {
		if len(entry) < fdInfoSize || binary.NativeEndian.Uint32(entry[4:]) != fdTypeVnode {
			continue
		}
		info := procInfo(callPIDFDInfo, pid, flavorVnodePath, binary.NativeEndian.Uint32(entry), make([]byte, vnodePathSize))
		if len(info) == vnodePathSize {
			paths = append(paths, unix.ByteSliceToString(info[vnodePathOffset:]))
		}
	}
	return paths
}
