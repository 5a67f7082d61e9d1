package agent

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/cstream/cstream/internal/filetype"
)

func command(path string, args []string, isAgent bool) (*exec.Cmd, error) {
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = new(syscall.SysProcAttr)
	if isAgent {
		cmd.SysProcAttr.CreationFlags = windows.CREATE_NEW_PROCESS_GROUP
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".cmd" && extension != ".bat" {
		return cmd, nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return nil, err
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine, err = batchCommandLine(path, args)
	return cmd, err
}

// shellCommand builds the command of a check, which gets a process group of its own.
func shellCommand(script string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP, CmdLine: `cmd.exe /d /s /c "` + script + `"`}
	return cmd
}

// A processTree is an agent with its job object, or any other command alone. An agent is often a
// .cmd launcher, so killing only the launcher would leave the real agent running.
type processTree struct {
	process   *os.Process
	group     bool
	job       windows.Handle // 0 if there is none
	isStopped bool           // cstream has stopped the process
}

func newProcessTree(process *os.Process, hasGroup bool) *processTree {
	t := &processTree{process: process, group: hasGroup}
	if hasGroup {
		t.job = jobOf(process.Pid)
	}
	return t
}

// findDescendants only notes that the process is being stopped, since the job object already holds
// the descendants.
func (t *processTree) findDescendants(bool) { t.isStopped = true }

// mayHaveMoreInput reports whether a pipe or console may still have a writer.
func mayHaveMoreInput(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && !filetype.IsRegular(info)
}

// jobOf puts a process into a job that dies with cstream. It returns 0 where
// the system forbids that.
func jobOf(pid int) windows.Handle {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(process) }()
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0
	}
	if setLimits(job, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE) != nil || windows.AssignProcessToJobObject(job, process) != nil {
		_ = windows.CloseHandle(job)
		return 0
	}
	return job
}

// signal reports whether any process received the signal. Windows can only send Ctrl-Break to a
// process group, or kill.
func (t *processTree) signal(sig syscall.Signal) bool {
	if sig != syscall.SIGKILL && t.group && windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(t.process.Pid)) == nil {
		return true
	}
	if t.job != 0 {
		return windows.TerminateJobObject(t.job, 1) == nil
	}
	return t.process.Kill() == nil
}

// killRemaining kills the processes left in the job if the process was stopped, since its launcher may
// be the only process that has exited. After a normal exit it lets them keep running. They may include
// a worker that was detached on purpose, and such a worker cannot be told from the others, because
// Node does not break away from a job.
func (t *processTree) killRemaining() {
	if t.isStopped {
		t.signal(syscall.SIGKILL)
	} else if t.job != 0 {
		_ = setLimits(t.job, 0) // after an error the workers end with cstream
	}
}

func setLimits(job windows.Handle, flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}
