package journal

import (
	"strings"
	"unicode"
)

// isCommit reports whether hash, which is the word or a part of it, is a commit
// id. Forms that are usually something else need a cue, such as "commit".
func (w *word) isCommit(hash string) bool {
	const shortest, longestAbbreviation, sha1, sha256 = 7, 12, 40, 64
	fitsSHA1 := len(hash) >= shortest && len(hash) <= sha1
	rightLength := fitsSHA1 || len(hash) == sha256
	if !rightLength || !isHex(hash) {
		return false
	}
	// Words such as "defaced" are made of hex digits too.
	if !strings.ContainsAny(hash, "0123456789") || hash == "ed25519" {
		return false
	}
	// An unusual length is more often an MD5 sum or a trace id.
	unusualLength := len(hash) > longestAbbreviation && len(hash) != sha1
	if isDigits(hash) || unusualLength {
		return w.follows("commit", "commits", "revision", "rev", "cherry-pick", "revert")
	}
	return !w.follows("container", "image", "pod", "digest", "checksum", "md5", "sha1", "sha256",
		"id", "uuid", "token", "key", "color", "colour", "address", "exec", "logs", "event", "entry")
}

// pullRequest reads "PR #7", "PR#7", "PR 7" and "pull request #7" as "PR #7".
func (w *word) pullRequest() (string, bool) {
	label, number, marked := strings.Cut(w.text, "#")
	if !marked {
		label, number = "", w.text
	}
	if !isNumber(number) {
		return "", false
	}
	spelledOut := w.follows("request") && strings.EqualFold(w.before[1], "pull")
	labelledBefore := label == "" && (w.follows("PR") || spelledOut)
	if strings.EqualFold(label, "PR") || labelledBefore {
		return "PR #" + number, true
	}
	return "", false
}

// isIssue recognises td-1a2b3c, OPS-306, owner/repo#12 and #12.
func (w *word) isIssue() bool {
	if id, ok := strings.CutPrefix(w.text, "td-"); ok {
		return len(id) == 6 && isHex(id)
	}
	repository, number, marked := strings.Cut(w.text, "#")
	if !marked {
		return isTicket(w.text)
	}
	if repository != "" {
		return isNumber(number) && strings.Count(repository, "/") == 1 && !strings.Contains(repository, ".")
	}
	return isNumber(number) && !w.follows("step", "option", "attempt", "try", "item", "line", "rule",
		"frame", "run", "build", "worker", "color", "colour", "background", "fill")
}

// isTicket reports whether s is a tracker's key, such as OPS-306.
func isTicket(s string) bool {
	project, number, _ := strings.Cut(s, "-")
	if len(project) < 2 || len(project) > 10 || !isNumber(number) || !unicode.IsUpper(rune(project[0])) {
		return false
	}
	switch project { // These begin the names of standards and algorithms, such as UTF-8.
	case "UTF", "UCS", "SHA", "SHA2", "SHA3", "MD", "CRC", "AES", "RSA", "DES", "HMAC", "BLAKE", "ISO", "IEC", "IEEE",
		"RFC", "PEP", "ECMA", "ES", "ANSI", "ASCII", "FIPS", "PKCS", "TLS", "SSL", "HTTP", "IPV", "USB", "CP",
		"GPT", "GPL", "LGPL", "AGPL", "BSD", "MPL", "CC", "COVID", "X86", "ARM", "AVX", "IA", "UTC", "GMT",
		"MPEG", "RAID", "BASE", "LATIN", "KOI8", "WINDOWS", "CVE", "CWE", "TOP":
		return false
	}
	return consistsOf(project, func(c byte) bool { return isUpper(c) || isDigit(c) })
}

// isBranch recognises a branch by the git command before it, by the word "branch"
// beside it, or by a usual prefix such as feature/.
func (w *word) isBranch() bool {
	name, command := w.text, w.before[1]
	switch w.before[0] {
	case "-b", "-B":
		// A path comes before the flag in: git worktree add ../path -b NAME
		makesBranch := command == "checkout" || command == "add" || strings.Contains(command, "/")
		return makesBranch && isRefName(name)
	case "-c", "-C", "--create":
		return command == "switch" && isRefName(name)
	case "-d", "-D", "-m", "-M", "-f", "--delete":
		return command == "branch" && isRefName(name)
	case "branch", "Branch":
		notProse := w.quoted || name == "main" || name == "master" || strings.ContainsAny(name, "/-_")
		return notProse && isRefName(name)
	case "switch", "checkout":
		// With a dot it is more likely a file, which git checkout takes too.
		notProseOrFile := strings.ContainsAny(name, "/-_") && !strings.Contains(name, ".")
		return command == "git" && notProseOrFile && isRefName(name)
	}
	if w.plain {
		return false
	}
	prefix, topic, nested := strings.Cut(name, "/")
	if !nested || strings.Contains(topic, ".") {
		return false
	}
	switch prefix {
	case "feature", "feat", "fix", "bugfix", "hotfix", "chore":
		named := strings.Contains(topic, "-") || w.quoted || strings.HasPrefix(w.after, " branch")
		return named && isRefName(name)
	}
	return false
}

func isRefName(s string) bool {
	if s == "" || strings.ContainsRune("-./$#", rune(s[0])) || strings.HasSuffix(s, "/") {
		return false
	}
	return !strings.ContainsAny(s, `~^:?*\&=`) && !strings.Contains(s, "..")
}

// file returns the path that the word names, without its line number.
func (w *word) file() (string, bool) {
	path := w.text[strings.LastIndexByte(w.text, '=')+1:] // --config=app.yaml
	path = strings.ReplaceAll(path, `\`, "/")
	drive := 0
	if len(path) > 2 && path[1:3] == ":/" {
		drive = 2
	}
	if end := strings.IndexAny(path[drive:], ":#"); end >= 0 {
		path = path[:drive+end]
	}
	path = strings.TrimPrefix(strings.TrimPrefix(path, "@"), "./")
	if path == "" || path[0] == '-' || strings.ContainsAny(path, "*?$@&%!") {
		return "", false
	}
	top, _, nested := strings.Cut(path, "/")
	if nested && isHost(top) {
		return "", false
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	if isFileName(name) {
		return path, true
	}
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || strings.HasPrefix(w.after, "()") || isProductName(name) {
		return "", false
	}
	extension := name[dot+1:]
	if nested {
		return path, isExtension(extension) || mayBeExtension(extension)
	}
	return path, isExtension(extension) && !strings.HasPrefix(w.after, "(")
}

func isHost(s string) bool {
	dot := strings.LastIndexByte(s, '.')
	if dot <= 0 {
		return false
	}
	switch s[dot+1:] {
	case "com", "org", "net", "io", "dev", "in", "co", "ai", "edu", "gov", "rs", "ru", "de", "uk", "land":
		return true
	}
	return false
}

// isFileName recognises the well-known files that have no extension.
func isFileName(s string) bool {
	switch s {
	case "Makefile", "Dockerfile", "Containerfile", "Jenkinsfile", "Justfile", "Gemfile", "Rakefile", "Procfile",
		"CODEOWNERS", ".gitignore", ".gitattributes", ".gitmodules", ".dockerignore", ".editorconfig", ".env", ".npmrc":
		return true
	}
	return false
}

func isProductName(s string) bool {
	switch strings.ToLower(s) {
	case "node.js", "next.js", "nuxt.js", "vue.js", "react.js", "express.js", "nest.js", "three.js", "d3.js",
		"chart.js", "ember.js", "angular.js", "docs.rs":
		return true
	}
	return false
}

// isExtension recognises the endings that mark a word as a file even when it has no
// directory before it.
func isExtension(s string) bool {
	switch s {
	case "go", "mod", "sum", "rs", "py", "pyi", "ipynb", "rb", "erb", "php", "pl", "lua",
		"js", "jsx", "mjs", "cjs", "ts", "tsx", "vue", "svelte",
		"java", "kt", "kts", "scala", "gradle", "swift", "dart", "cs", "csproj", "c", "h", "cc", "cpp", "hpp",
		"zig", "ex", "exs", "erl", "hs", "ml", "clj", "jl", "sh", "bash", "zsh", "ps1", "bat",
		"sql", "proto", "graphql", "html", "css", "scss", "svg", "png", "jpg",
		"md", "mdx", "rst", "txt", "txtar", "tex", "pdf", "json", "jsonl", "jsonc",
		"yaml", "yml", "toml", "xml", "ini", "cfg", "conf", "csv", "tsv", "lock", "tf", "nix", "mk", "cmake", "tmpl":
		return true
	}
	return false
}

// mayBeExtension tells "deploy/app.service" from "net/http.Client" and "lib/1.2".
func mayBeExtension(s string) bool {
	if len(s) < 2 || len(s) > 8 {
		return false
	}
	version := isDigit(s[0]) || (s[0] == 'v' && isDigit(s[1]))
	return !version && consistsOf(s, func(c byte) bool { return isLower(c) || isDigit(c) })
}

// isNumber reports whether s can number an issue or a pull request.
func isNumber(s string) bool { return isDigits(s) && s[0] != '0' && len(s) <= 7 }

func isDigits(s string) bool { return consistsOf(s, isDigit) }

func isHex(s string) bool {
	return consistsOf(s, func(c byte) bool { return isDigit(c) || ('a' <= c && c <= 'f') })
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func consistsOf(s string, allowed func(byte) bool) bool {
	for i := range len(s) {
		if !allowed(s[i]) {
			return false
		}
	}
	return s != ""
}
