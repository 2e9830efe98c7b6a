"""Prints the reference values in the tests of metrics/stats and metrics/concession."""
import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower
from statsmodels.stats.proportion import proportion_confint

treated = np.array([0.9, 1.1, 0.7, 1.4, 1.2, 0.5, 0.8, 1.0, 0.6, 1.3, 0.9, 0.4])
control = np.array([0.6, 0.7, 0.7, 0.8, 0.9, 0.6, 0.3, 0.9, 0.7, 0.6, 0.8, 0.5])
clusters = np.array([7, 7, 3, 9, 9, 3, 1, 1, 3, 9, 4, 5])
difference = treated - control

fit = sm.OLS(difference, np.ones(12)).fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True)
print("clustered", fit.params[0], fit.bse[0], *fit.conf_int()[0], fit.pvalues[0])
test = stats.ttest_rel(treated, control)
print("independent", *test.confidence_interval(), test.pvalue, difference.mean() / difference.std(ddof=1))
print("needed", [TTestPower().solve_power(effect / difference.std(ddof=1), alpha=0.05, power=0.8) for effect in (0.05, 0.15, 0.3)])
print("wilson", [proportion_confint(k, n, method="wilson") for k, n in ((0, 20), (13, 20), (322, 322))])
print("holm", multipletests([0.04, 0.001, 0.03, 0.5, 0.03], method="holm")[1])
print("spearman", *stats.spearmanr(treated, control))

# Alpha is 1 − MS_error/MS_people in a two-way analysis of variance.
answers = np.array([[5, 6, 5, 4], [3, 3, 4, 2], [7, 6, 6, 7], [4, 5, 2, 4], [2, 4, 3, 3]])
data = {"y": answers.ravel(), "person": np.repeat(range(5), 4), "item": np.tile(range(4), 5)}
anova = sm.stats.anova_lm(sm.formula.ols("y ~ C(person) + C(item)", data).fit())
print("alpha", 1 - anova.mean_sq["Residual"] / anova.mean_sq["C(person)"])

offers = np.array([240, 239.5, 238, 234, 231, 230.5, 230])
parameters, _ = optimize.curve_fit(lambda x, a, b, c, d: d + b * np.tanh(a * x - c), np.arange(7), offers, [1, -5, 3, 235])
print("curve", *parameters)
