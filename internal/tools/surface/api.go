package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
)

const module = "github.com/tandem/tandem"

// goAPI is the public packages, as the compiler sees them.
type goAPI struct {
	public   []*types.Package
	importer types.Importer
}

func loadAPI(root string) (*goAPI, error) {
	// A public package is any library, outside internal, that has more than tests.
	listed, err := goList(root, "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(strings.Fields(listed), func(path string) bool {
		return isInternal(path) || strings.HasPrefix(path, module+"/e2e")
	})

	listed, err = goList(root, append([]string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
	if err != nil {
		return nil, err
	}
	compiled := map[string]string{}
	for line := range strings.Lines(listed) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) }

	api := &goAPI{importer: importer.ForCompiler(token.NewFileSet(), "gc", open)}
	for _, path := range paths {
		pkg, err := api.importer.Import(path)
		if err != nil {
			return nil, err
		}
		api.public = append(api.public, pkg)
	}
	return api, nil
}

func goList(root string, args ...string) (string, error) {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = root, os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// exported lists what the public packages declare, by package and then by name.
func (api *goAPI) exported() []types.Object {
	var objects []types.Object
	for _, pkg := range api.public {
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, pkg.Scope().Lookup(name))
			}
		}
	}
	return objects
}

func qualified(object types.Object) string { return object.Pkg().Name() + "." + object.Name() }

// facts are what compiling api.go does not check: the values of constants, and the JSON tags of fields.
func (api *goAPI) facts() []string {
	var facts []string
	for _, object := range api.exported() {
		switch object := object.(type) {
		case *types.Const:
			facts = append(facts, fmt.Sprintf("constant %s = %s", qualified(object), object.Val().ExactString()))
		case *types.TypeName:
			for _, f := range fieldsOf(object.Type()) {
				if tag, ok := f.tag.Lookup("json"); ok && tag != "-" {
					facts = append(facts, fmt.Sprintf("field %s.%s json:%q", qualified(object), f.Name(), tag))
				}
			}
		}
	}
	return facts
}

// errorCodeFacts lists the constants of the type coord.ErrorCode, in whichever package declares that type.
func (api *goAPI) errorCodeFacts() []string {
	coord, err := api.importer.Import(module + "/coord")
	if err != nil {
		return nil
	}
	alias := coord.Scope().Lookup("ErrorCode")
	if alias == nil {
		return nil
	}
	codeType := types.Unalias(alias.Type()).(*types.Named)
	home, err := api.importer.Import(codeType.Obj().Pkg().Path())
	if err != nil {
		return nil
	}
	var facts []string
	for _, name := range home.Scope().Names() {
		if code, ok := home.Scope().Lookup(name).(*types.Const); ok && types.Identical(code.Type(), codeType) {
			facts = append(facts, "error code "+code.Val().ExactString())
		}
	}
	return facts
}

// field is an exported field of a struct.
type field struct {
	*types.Var
	tag reflect.StructTag
	// promoted says that it comes from an embedded struct, so that a struct literal cannot name it.
	promoted bool
}

// fieldsOf lists the fields that can be selected from a value of the type. It is empty for all but structs.
func fieldsOf(t types.Type) []field {
	var fields []field
	var visit func(inner types.Type, promoted bool)
	visit = func(inner types.Type, promoted bool) {
		if pointer, ok := inner.(*types.Pointer); ok && promoted {
			inner = pointer.Elem()
		}
		structure, ok := inner.Underlying().(*types.Struct)
		if !ok {
			return
		}
		for i := range structure.NumFields() {
			v := structure.Field(i)
			// A field of the same name, less deeply embedded, may hide this one.
			selected, _, _ := types.LookupFieldOrMethod(t, true, nil, v.Name())
			if v.Exported() && selected == v {
				fields = append(fields, field{v, reflect.StructTag(structure.Tag(i)), promoted})
			}
			if v.Embedded() {
				visit(v.Type(), true)
			}
		}
	}
	visit(t, false)
	return fields
}
