// Release builds cstream's archives and their checksums. Run it at the top of a
// git checkout, whose tag or commit becomes the version:
//
//	go run ./cmd/internal/release [FOLDER]
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/cstream/cstream/cmd/internal/cli"
)

func main() {
	log.SetFlags(0)
	dist := "dist"
	if len(os.Args) > 1 {
		dist = os.Args[1]
	}
	if err := release(dist); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(dist string) error {
	if err := os.MkdirAll(dist, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, archive, err := pack(system, arch)
			if err == nil {
				err = os.WriteFile(filepath.Join(dist, name), archive, 0o644)
			}
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, arch, err)
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
			fmt.Println(filepath.Join(dist, name))
		}
	}
	return os.WriteFile(filepath.Join(dist, "SHA256SUMS"), sums, 0o644)
}

// pack builds the archive for one platform. The archive unpacks into a folder of the same name.
func pack(system, arch string) (name string, archive []byte, err error) {
	dir, err := os.MkdirTemp("", "cstream-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	binary, extension, compress := "cstream", ".tar.gz", tarGz
	if system == "windows" {
		binary, extension, compress = "cstream.exe", ".zip", zipped
	}
	version, date, err := build(filepath.Join(dir, binary), system, arch)
	if err != nil {
		return "", nil, err
	}
	if err := addDocs(dir, version, date); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("cstream_%s_%s_%s", version, system, arch)
	entries, err := entriesOf(os.DirFS(dir), name, binary)
	if err != nil {
		return "", nil, err
	}
	archive, err = compress(entries, date)
	return name + extension, archive, err
}

// build makes a static binary, and returns the version and commit time that the go command stamped into it.
func build(binary, system, arch string) (version string, committed time.Time, err error) {
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", binary, "./cmd/cstream")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return "", committed, err
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", committed, err
	}
	i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.time" })
	if i < 0 {
		return "", committed, errors.New("this is no git checkout, so there is no version")
	}
	committed, err = time.Parse(time.RFC3339, info.Settings[i].Value)
	return info.Main.Version, committed, err
}

// addDocs puts the licence, man pages and shell completions beside the binary.
func addDocs(dir, version string, date time.Time) error {
	man, completions := filepath.Join(dir, "man", "man1"), filepath.Join(dir, "completions")
	licence, err := os.ReadFile("LICENSE")
	root, manual := cli.NewCommand(new(cli.Env)), cli.NewCommand(new(cli.Env))
	manual.DisableAutoGenTag = true
	help := &cobra.Command{Use: "help", Short: "Explain what all commands share"}
	for _, topic := range cli.Topics(root) {
		topic.Run = func(*cobra.Command, []string) {} // cobra makes a man page only for a runnable command
		help.AddCommand(topic)
	}
	manual.SetHelpCommand(&cobra.Command{Hidden: true})
	manual.AddCommand(help)
	return errors.Join(err,
		os.WriteFile(filepath.Join(dir, "LICENSE"), licence, 0o644),
		os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
		doc.GenManTree(manual, &doc.GenManHeader{Date: &date, Source: "cstream " + version, Manual: "cstream manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "cstream.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_cstream")),
		root.GenFishCompletionFile(filepath.Join(completions, "cstream.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "cstream.ps1")))
}
