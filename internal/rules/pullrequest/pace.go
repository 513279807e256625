package pullrequest

import "time"

// Pause is how long to leave a forge alone, once it has been asked about a request so many times. It starts short,
// since a request that merges by itself does so soon. At a minute, fifty requests stay within GitHub's hourly limit.
func Pause(asked int) time.Duration {
	const shortest, longest = 5 * time.Second, time.Minute
	pause := shortest
	for ; asked > 1 && pause < longest; asked-- {
		pause += pause / 2
	}
	return min(pause, longest)
}
