// Package asking holds the use cases of questions to a person, and their answers.
package asking
