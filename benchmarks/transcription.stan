// The article's equations, written down one by one: a loop over games, with every
// per-game quantity saved. It is the reference for the log density of stan/skill.stan,
// and the baseline for its speed.
functions {
  // Theta: the chance that each of three players is among two winners.
  vector among_two(vector theta) {
    vector[3] big_theta;
    for (p in 1:3) {
      real others = 0;
      for (j in 1:3) {
        if (j != p) others += theta[j] / (sum(theta) - theta[j]);
      }
      big_theta[p] = theta[p] * (1 + others);
    }
    return big_theta;
  }
}
data {
  int players;

  int trios;                            // three-player games
  array[trios, 3] int trio_players;
  array[trios, 4] int trio_points;      // nobody's come last
  array[trios, 3] int trio_sizes;       // questions with at most one, two and three winners

  int pairs;                            // their questions with two winners
  array[pairs, 3] int pair_players;
  array[pairs, 3] int pair_won;

  int fours;                            // four-player games
  array[fours, 4] int four_players;
  array[fours, 5] int four_points;

  int duels;                            // two teams of two
  array[duels, 4] int duel_players;
  array[duels, 3] int duel_points;
  array[duels] int duel_shared;
}
parameters {
  real alpha;
  real<lower=0> sigma;
  vector[players] eta;
  ordered[2] kappa;
  real delta;
}
transformed parameters {
  vector[players] beta = alpha + eta * sigma;
  vector[2] omega = inv_logit(kappa);
  vector[3] phi = [omega[1], omega[2] - omega[1], 1 - omega[2]]';
  array[trios] vector[4] trio_theta;
  matrix[trios, 4] trio_lambda;
  array[pairs] vector[3] pair_theta;
  array[fours] vector[5] four_theta;
  array[fours] vector[5] four_lambda;
  array[duels] vector[3] duel_theta;
  array[duels] vector[3] duel_lambda;
  for (g in 1:trios) {
    trio_theta[g] = softmax(append_row(beta[trio_players[g]], 0));
    trio_lambda[g] = sum(trio_points[g]) * trio_theta[g]';
  }
  for (q in 1:pairs) {
    pair_theta[q] = among_two(softmax(beta[pair_players[q]]));
  }
  for (g in 1:fours) {
    four_theta[g] = softmax(append_row(beta[four_players[g]], 0));
    four_lambda[g] = sum(four_points[g]) * four_theta[g];
  }
  for (g in 1:duels) {
    duel_theta[g] = softmax([sum(beta[duel_players[g, 1:2]]), sum(beta[duel_players[g, 3:4]]), 0]');
    duel_lambda[g] = sum(duel_points[g]) * duel_theta[g];
  }
}
model {
  target += normal_lpdf(alpha | 0, 1) + normal_lpdf(sigma | 0, 1) + normal_lpdf(eta | 0, 1);
  target += normal_lpdf(kappa | 0, 1.5) + normal_lpdf(delta | -2, 0.5);
  for (g in 1:trios) {
    target += multinomial_lpmf(trio_sizes[g] | phi);
  }
  for (p in 1:4) {
    target += poisson_lpmf(trio_points[:, p] | trio_lambda[:, p]);
  }
  for (p in 1:3) {
    target += bernoulli_lpmf(pair_won[:, p] | pair_theta[:, p]);
  }
  for (g in 1:fours) {
    target += poisson_lpmf(four_points[g] | four_lambda[g]);
  }
  for (g in 1:duels) {
    target += poisson_lpmf(duel_points[g] | duel_lambda[g]);
    target += binomial_logit_lpmf(duel_shared[g] | sum(duel_points[g]) + duel_shared[g], delta);
  }
}
