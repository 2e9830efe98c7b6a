package persona

// markers are the 100 unipolar adjectives of Goldberg (1992). Their order
// decides what a seed draws, so it must not change.
var markers = map[Trait]struct{ positive, negative []string }{
	Openness: {
		positive: []string{
			"artistic", "bright", "complex", "creative", "deep", "imaginative", "innovative",
			"intellectual", "introspective", "philosophical",
		},
		negative: []string{
			"imperceptive", "shallow", "simple", "uncreative", "unimaginative", "uninquisitive",
			"unintellectual", "unintelligent", "unreflective", "unsophisticated",
		},
	},
	Conscientiousness: {
		positive: []string{
			"careful", "conscientious", "efficient", "neat", "organized", "practical", "prompt",
			"steady", "systematic", "thorough",
		},
		negative: []string{
			"careless", "disorganized", "haphazard", "impractical", "inconsistent", "inefficient",
			"negligent", "sloppy", "undependable", "unsystematic",
		},
	},
	Extraversion: {
		positive: []string{
			"active", "assertive", "bold", "daring", "energetic", "extraverted", "talkative",
			"unrestrained", "verbal", "vigorous",
		},
		negative: []string{
			"bashful", "inhibited", "introverted", "quiet", "reserved", "shy", "timid",
			"unadventurous", "untalkative", "withdrawn",
		},
	},
	Agreeableness: {
		positive: []string{
			"agreeable", "considerate", "cooperative", "generous", "helpful", "kind", "pleasant",
			"sympathetic", "trustful", "warm",
		},
		negative: []string{
			"cold", "demanding", "distrustful", "harsh", "rude", "selfish", "uncharitable",
			"uncooperative", "unkind", "unsympathetic",
		},
	},
	Neuroticism: {
		positive: []string{
			"anxious", "emotional", "envious", "fearful", "fretful", "high-strung", "insecure",
			"irritable", "jealous", "moody", "nervous", "self-pitying", "temperamental", "touchy",
		},
		negative: []string{
			"imperturbable", "relaxed", "undemanding", "unemotional", "unenvious", "unexcitable",
		},
	},
}
