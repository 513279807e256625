package classify

import "github.com/tandem/tandem/journal"

func english() []cue {
	const (
		we      = `(?:i|we)`
		measure = `[0-9][^ ]*`
		tests   = `(?:tests?|test[^ ]+|specs?|suite|ci|checks)`
		because = `(?:because|since|:)`
	)
	return []cue{
		newCue(journal.Correction, explicit,
			`^correction`, we+` (?:was|were) (?:wrong|mistaken)`, `my (?:mistake|bad|error)`, `(?:scratch|strike) that`,
			`i (?:misread|misspoke|misunderstood|misdiagnosed|stand corrected|take that back|retract)`,
			we+` got … (?:wrong|backwards)`,
			`(?:my|the) (?:earlier|previous|last) … (?:was|is) (?:wrong|incorrect|mistaken|off)`,
			`(?:contrary to|disregard|ignore) what i (?:said|wrote)`, `to correct (?:my~|what)`,
			`(?:earlier i|i previously|i earlier) (?:said|claimed|wrote|stated)`,
			`i (?:said|claimed|wrote|told you) .* but`),
		newCue(journal.Correction, likely, `^actually (?:, )?.* (?:, not|not .* after all)`),

		newCue(journal.Decision, explicit, `^(?:final )?decision (?::|,|is)`, `^decided :`),
		newCue(journal.Decision, sure,
			`(?:decided|agreed|opted) (?:to [^n ]~|to n[^o]~|on|for|that)`, `(?:the|our|my) (?:decision|choice) is`,
			`settl(?:ed|ing) on`,
			`(?:`+we+` (?:will|are|am|are going to|am going to)|let us) (?:just )?(?:go|going|stick|sticking|stay|`+
				`staying) with`,
			`^(?:(?:ok|so|then|alright) (?:, )?)?(?:going|sticking|went|go) with`,
			we+` (?:have )?(?:chose|chosen|picked|went with|standardi[sz]ed on)`, `^(?:chose|picked|choosing)`,
			`(?:we will|we are going to) use`, `let us use [^ ]+(?: [^ ]+)?(?: (?:for|as|here|instead|,).*)?$`,
			`(?:we will|let us|we are going to) (?:adopt|switch to|move to|standardi[sz]e on|store)`, `from now on`,
			`we are (?:switching|moving|migrating|standardi[sz]ing) (?:over )?(?:to|on)`),
		newCue(journal.Decision, likely,
			`(?:i will|we will|let us|going to|`+we+` (?:are|am)) (?:use|using|keep|keeping|switch|switching|store|`+
				`storing|put|make|move|moving) .* (?:instead of|rather than|because|since)`,
			`^(?:`+we+` )?(?:switching|switched|moving)(?: .*)? to .* (?:because|since|instead)`,
			`(?:the plan|the approach) is to`),

		newCue(journal.Rejection, explicit, `^(?:rejected|ruled out) :`, `decided (?:against|not to)`),
		newCue(journal.Rejection, sure,
			`rul(?:ed|ing|es) (?:[^ ]+ )?out`, we+` (?:have |are |am )?(?:reject|abandon|discard|scrapp|ditch)(?:ed|ing)`,
			`^(?:reject|abandon|discard|scrapp|ditch)(?:ed|ing)`,
			`(?:gave|giving) up on`, `(?:a|is) (?:dead end|non-starter|no-go)`, `off the table`,
			`not (?:an option|viable|feasible|a good fit|worth (?:it|the))`,
			`(?:will|would) not (?:work|scale|fly|cut it|help) (?:.* )?(?:because|since|here|for us|:)`,
			`tried .* (?:but|and) .*(?:not|no|worse|slow~|broke~|fail~|revert~|too|still)`, `considered .* but`,
			`(?:we will not|let us not|we are not going to|not going to|we are not|i will not) (?:be )?(?:use|using|`+
				`go with|going with|adopt~|pursu~|switch~|migrat~)`,
			`(?:dropp(?:ed|ing)|drop) (?:the|that|this) … (?:idea|approach|plan)`,
			`(?:approach|idea|option|proposal|using [^ ]+) (?:was|is) (?:rejected|abandoned|dropped)`),
		newCue(journal.Rejection, likely,
			`(?:approach|idea|workaround) (?:does|did|will) not (?:work|help|scale)`, `did not (?:help|pan out|work out)`,
			`is (?:overkill|out `+because+`)`),

		newCue(journal.Finding, explicit, `^(?:finding|root cause|cause|found it|found the [^ ]+) (?::|,)`),
		newCue(journal.Finding, sure,
			`(?:root cause|culprit|the (?:real |actual |underlying )?(?:cause|reason))(?: (?:of|for) … [^ ]+)? (?:is|was|`+
				`:)`, `turn(?:s|ed) out`,
			`(?:found|discovered|noticed|reali[sz]ed|learned) (?:out )?that`,
			`(?:found|identified|spotted) (?:the|an?) (?:[^ ]+ )?(?:cause|bug|culprit|problem|issue|leak|race|deadlock|`+
				`off-by-one)`,
			`the (?:real |actual )?(?:problem|issue|bug|catch) (?:is|was) (?:that|in|:|an?)`,
			`(?:is|was|are|were) (?:[^ ]+ )?caused by`,
			`(?:traced|tracked|narrowed) … (?:down )?to`, `^discovered`),
		newCue(journal.Finding, likely,
			`(?:happens|occurs|fails|failed|failing|crashes|hangs|breaks|leaks|times out|flaky|slow) (?:only )?because`,
			`(?:which|that|this) (?:is why|explains)`,
			`(?:bug|leak|error|failure|latency|slowdown|regression|crash) (?:comes|came|stems) from`),

		newCue(journal.Evidence, explicit, `^(?:evidence|confirmed|verified|measured|reproduced|benchmark~) (?::|,)`),
		newCue(journal.Evidence, sure,
			tests+` (?:(?:are|is|all|now|still) )*(?:pass|passes|passed|passing|green)`,
			measure+` (?:[^ ]+ )?(?:tests?|specs?) (?:fail|failed)`, measure+` passed`,
			`(?:passes|pass) now`, `fail(?:s|ed) .* and pass(?:es|ed)`, `now pass(?:es)?`,
			`(?:benchmarks?|profiler?|profiling|measurements?|load test|flame ?graph|trace) (?:shows?|showed|confirms?|`+
				`confirmed)`,
			`(?:dropped|fell|went|improved|rose|down|up|decreased|increased|reduced|`+
				`drops) from `+measure+` (?:[^ ]+ )?to `+measure,
			`^(?:`+we+` (?:have )?)?(?:verified|confirmed|measured|reproduced|benchmarked)`),
		newCue(journal.Evidence, likely,
			`(?:ran|reran|re-ran) .* `+measure+` .*(?:no|zero|0|without) (?:[^ ]+ )?(?:fail~|errors?|races?)`,
			measure+` (?:times )?faster`),

		newCue(journal.Constraint, explicit, `^(?:hard )?(?:constraint|requirement|limitation) (?::|,)`),
		newCue(journal.Constraint, sure,
			`must (?:not|never|always|stay|remain|keep|support|run|work|fit)`, `(?:are|is) not (?:allowed|permitted) to`,
			`(?:only (?:allows|supports|accepts|permits)|(?:allows|supports|accepts|permits) (?:only|at most|up to|`+
				`a maximum))`,
			`(?:limited|capped|restricted) (?:to|at) `+measure, `(?:rate|hard|size) limit (?:of|is)`,
			`(?:limit|maximum|quota) (?:of|is) `+measure, `rate-limit(?:s|ed) .*`+measure,
			`(?:have|has|need|needs) to (?:stay|remain|support|keep supporting|work offline|be (?:under|below|at most|`+
				`at least))`, `can not exceed`, `hard (?:requirement|constraint)`,
			`we can not (?:use|change|break|upgrade|add|touch|store|modify|drop)`,
			`(?:policy|compliance|legal|contract|licen[cs]e|gdpr|sla) (?:requires|forbids|prohibits|mandates)`),
		newCue(journal.Constraint, likely,
			`must (?:be|complete|finish|use|have) .*(?:`+measure+`|compatible|idempotent|encrypted)`,
			`(?:stuck|pinned) (?:on|to|at) .*`+measure),

		newCue(journal.Hypothesis, explicit, `^(?:working )?(?:hypothesis|theory) (?::|,|is)`),
		newCue(journal.Hypothesis, sure,
			we+` suspect`, `^suspect`, `my (?:[^ ]+ )?(?:guess|hypothesis|theory|hunch|suspicion|bet) (?:is|:)`,
			`i have a (?:hunch|feeling|theory)`,
			`(?:might|may|could) be (?:caused|causing|due|related|because|coming|the (?:cause|culprit|reason|problem)|`+
				`an? (?:[^ ]+ )?(?:race|bug|leak|issue|problem|deadlock))`,
			`(?:probably|likely|possibly|perhaps|maybe) (?:caused|due|because|comes|an? (?:[^ ]+ )?(?:race|bug|leak|`+
				`issue|problem|deadlock))`,
			`(?:likely|possible|probable) (?:cause|culprit|explanation)`,
			`it (?:is possible|could be|may be|might be) that`, `i wonder (?:if|whether)`, `one possibility is`),
		newCue(journal.Hypothesis, likely,
			`(?:i think|i believe|maybe|perhaps|looks like|seems like) .*(?:caus~|leak~|race|racing|stale|deadlock~|bug|`+
				`timing out|expir~|overflow~|culprit|exhaust~|under load|cach~|the (?:problem|issue) is)`,
			`(?:might|may|could) be [^ ]+ing`),
	}
}
