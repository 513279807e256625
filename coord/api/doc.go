// Package api declares the requests and results of package coord, which has an alias for
// each. They are declared here because the use cases below coord have to build them, and
// cannot import coord. Programs import coord, and read the fields here.
package api
