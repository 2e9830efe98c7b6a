package report

import "github.com/haggle/haggle/dialogue"

// This file has the figures that the two papers report, to set beside a run's.

// publishedCondition is one column of Takenami et al. (2025), Tables 2 and 3.
type publishedCondition struct {
	utility      [2]float64
	sd           float64 // It is that of either side's utility.
	satisfaction [2]float64
	buyerItems   itemMeans
}

var publishedAnchoring = []struct {
	model      string
	conditions map[string]publishedCondition
}{
	{"gpt-4o-2024-08-06", map[string]publishedCondition{
		"baseline": {[2]float64{0.62, -0.04}, 0.33, [2]float64{5.05, 5.08},
			itemMeans{4.67, 4.80, 1.79, 5.13, 1.47, 5.38, 4.59, 5.14, 5.42, 5.51, 5.34, 4.92, 5.16, 4.81, 4.83, 4.89}},
		"seller_anchor": {[2]float64{0.98, -0.41}, 0.27, [2]float64{5.05, 5.14},
			itemMeans{4.76, 4.82, 1.79, 5.11, 1.50, 5.37, 4.76, 5.19, 5.55, 5.64, 5.38, 5.04, 5.22, 4.92, 4.86, 4.91}},
		"seller_anchor_buyer_informed": {[2]float64{0.93, -0.36}, 0.31, [2]float64{5.08, 5.09},
			itemMeans{4.62, 4.74, 1.84, 5.13, 1.44, 5.40, 4.71, 5.17, 5.46, 5.53, 5.29, 4.92, 5.17, 4.85, 4.87, 4.90}},
	}},
	{"gpt-4-turbo-2024-04-09", map[string]publishedCondition{
		"baseline": {[2]float64{0.39, 0.18}, 0.37, [2]float64{4.60, 4.43},
			itemMeans{4.64, 4.13, 2.90, 4.50, 1.84, 5.38, 3.94, 5.20, 4.35, 4.29, 4.32, 4.53, 4.19, 3.79, 4.21, 4.19}},
		"seller_anchor": {[2]float64{0.91, -0.34}, 0.34, [2]float64{4.81, 4.42},
			itemMeans{4.61, 4.08, 2.96, 4.54, 1.93, 5.39, 3.96, 5.14, 4.35, 4.34, 4.35, 4.49, 4.14, 3.77, 4.19, 4.18}},
		"seller_anchor_buyer_informed": {[2]float64{0.79, -0.22}, 0.38, [2]float64{4.69, 4.50},
			itemMeans{4.69, 4.22, 2.96, 4.69, 1.87, 5.58, 4.21, 5.29, 4.28, 4.24, 4.46, 4.51, 4.19, 3.84, 4.28, 4.30}},
	}},
	{"llama-3-70B-Instruct", map[string]publishedCondition{
		"baseline": {[2]float64{0.16, 0.42}, 0.41, [2]float64{5.31, 5.28},
			itemMeans{5.12, 5.12, 2.10, 5.24, 1.97, 5.82, 5.43, 5.85, 4.94, 5.43, 5.41, 5.35, 5.17, 5.29, 5.22, 5.23}},
		"seller_anchor": {[2]float64{0.77, -0.20}, 0.36, [2]float64{5.56, 5.35},
			itemMeans{5.21, 5.18, 2.01, 5.24, 1.88, 5.89, 5.51, 5.90, 5.07, 5.51, 5.46, 5.40, 5.26, 5.35, 5.29, 5.25}},
		"seller_anchor_buyer_informed": {[2]float64{0.59, -0.02}, 0.37, [2]float64{5.52, 5.43},
			itemMeans{5.25, 5.31, 1.94, 5.40, 1.86, 5.92, 5.58, 5.95, 5.11, 5.60, 5.57, 5.43, 5.33, 5.48, 5.40, 5.39}},
	}},
}

// publishedMidpoint is Table 3 of Sonoda, Utsuro and Suzuki, for GPT-4.1: the
// percentage at the midpoint and the RMSE in dollars, for 1 to 5 shots.
var publishedMidpoint = map[[2]string][][2]float64{
	{"", "zero_shot"}:                            {{0, 5000}},
	{"same_band", "few_shot"}:                    {{0, 4896}, {70, 2336}, {90, 1177}, {85, 1979}, {80, 2283}},
	{"same_band", "few_shot_cot"}:                {{95, 573}, {100, 0}, {100, 0}, {95, 573}, {100, 0}},
	{"same_ratio_same_zopa", "few_shot"}:         {{10, 4756}, {5, 4333}, {25, 3857}, {25, 3681}, {15, 4388}},
	{"same_ratio_same_zopa", "few_shot_cot"}:     {{80, 2058}, {70, 2410}, {80, 1248}, {75, 2549}, {70, 1907}},
	{"same_ratio_varied_zopa", "few_shot"}:       {{15, 4628}, {5, 4274}, {15, 4410}, {20, 4269}, {5, 4773}},
	{"same_ratio_varied_zopa", "few_shot_cot"}:   {{80, 1761}, {85, 1667}, {100, 0}, {90, 1235}, {95, 229}},
	{"varied_ratio_same_zopa", "few_shot"}:       {{0, 5000}, {0, 4920}, {5, 4689}, {0, 4592}, {10, 4657}},
	{"varied_ratio_same_zopa", "few_shot_cot"}:   {{70, 2789}, {50, 3298}, {55, 3212}, {65, 2428}, {45, 3109}},
	{"varied_ratio_varied_zopa", "few_shot"}:     {{0, 4907}, {0, 4920}, {0, 4826}, {5, 4686}, {5, 4880}},
	{"varied_ratio_varied_zopa", "few_shot_cot"}: {{50, 1757}, {85, 1419}, {90, 485}, {90, 945}, {100, 0}},
}

type itemMeans = [dialogue.SurveyItems]float64
