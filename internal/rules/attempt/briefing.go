package attempt

// Briefing is what a worker or a reviewer is to be told, and where it is to run.
type Briefing struct {
	Attempt Attempt
	// Dir is the workspace, or the reviewer's checkout. Env is the environment for a command there.
	Dir string
	Env []string

	Title, Description, Acceptance string
	// Context is the pack, with the plan that it is part of.
	Context string
	// Check is the land.check command.
	Check string
	// Rounds are the rejections so far, oldest first, each with its points.
	Rounds []string
	// Answers are the questions, each with its answer.
	Answers []string
	// Notes are the project's pinned notes.
	Notes []string
	// ProjectText is what the project adds to the prompt of this role.
	ProjectText string

	// Rework says that the last of the rounds has yet to be dealt with.
	Rework bool
	// News is what others have said to the holder, and no holder has heard.
	News []string
	// Earlier is the worker's attempt before this one, if there was one.
	Earlier Attempt
	// Conflicts are the files that a merge of the base has left with conflict markers.
	Conflicts []string

	// From is the commit that the submission is compared with.
	From string
	// Files has a line for each file that the submission changes, and Patch is the whole diff.
	Files []string
	Patch string
	// Warnings name the tests that the submission deletes or changes.
	Warnings []string
}
