"""Prints the reference values in comparisons_test.go."""
import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.inter_rater import cohens_kappa

# Three players meet in both roles on six listings, and one game in five is lost.
rows: list[list[int]] = []
shares: list[float] = []
listings: list[int] = []
for listing in range(6):
    for seller in range(3):
        for buyer in range(3):
            if seller != buyer and (listing + 2 * seller + buyer) % 5:
                share = ((listing * 7 + seller * 5 + buyer * buyer * listing) % 11) / 20 + 0.1 * (seller - buyer)
                for player, opponent, role, value in ((seller, buyer, 0, share), (buyer, seller, 1, 0.9 - share)):
                    rows.append([player == 0, player == 1, player == 2, opponent == 1, opponent == 2, role])
                    shares.append(value)
                    listings.append(listing)
fit = sm.OLS(shares, np.array(rows, float)).fit(cov_type="cluster", cov_kwds={"groups": listings}, use_t=True)
for name, weights in (("difference", [-1, 0, 1, 0, 0, 0]), ("adjusted", [1, 0, 0, 1 / 3, 1 / 3, 0.5])):
    test = fit.t_test(weights)
    print(name, test.effect, test.sd, test.pvalue, test.conf_int())

first = [1, 2, 3, 4, 5, 2, 3, 3, 4, 1, 5, 4, 2, 3]
second = [2, 2, 3, 5, 4, 1, 3, 4, 4, 1, 5, 2, 3, 3]
table = np.zeros((5, 5))
np.add.at(table, (np.array(first) - 1, np.array(second) - 1), 1)
kappa = cohens_kappa(table, wt="quadratic")
print("kappa", kappa.kappa, kappa.std_kappa)

print("sign test", stats.binomtest(6, 6).pvalue)
print("permutation", stats.fisher_exact([[4, 0], [0, 4]]).pvalue)
