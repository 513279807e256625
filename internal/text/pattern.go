package text

// MaxPattern is the most characters that a file pattern may have, in a lock or among what an issue touches.
const MaxPattern = 1024
