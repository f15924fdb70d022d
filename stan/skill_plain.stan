// The article's equations, one by one, saving every per-game quantity.
// skill.stan is tested against this density, and timed against it.
functions {
  // Psi: the chance that each of three players is among two winners.
  // psi: their chances of the first point, which "nobody" cannot take.
  vector among_two(vector psi) {
    vector[3] Psi;
    for (p in 1:3) {
      real others = 0;
      for (j in 1:3) {
        if (j != p) others += psi[j] / (sum(psi) - psi[j]);
      }
      Psi[p] = psi[p] * (1 + others);
    }
    return Psi;
  }
}
data {
  int<lower=1> players;

  // Games of three. R: the questions each won alone, and nobody won.
  int<lower=0> trios;
  array[trios, 3] int<lower=1, upper=players> trio_players;
  array[trios, 4] int<lower=0> trio_points;
  // Their questions with at most one, two and three winners.
  array[trios, 3] int<lower=0> trio_sizes;

  // Each of their questions with two winners.
  int<lower=0> pairs;
  array[pairs, 3] int<lower=1, upper=players> pair_players;
  array[pairs, 3] int<lower=0, upper=1> pair_won;

  // Games of four.
  int<lower=0> fours;
  array[fours, 4] int<lower=1, upper=players> four_players;
  array[fours, 5] int<lower=0> four_points;

  // Games of two teams of two, and the questions that both won.
  int<lower=0> duels;
  array[duels, 4] int<lower=1, upper=players> duel_players;
  array[duels, 3] int<lower=0> duel_points;
  array[duels] int<lower=0> duel_shared;
}
parameters {
  real alpha;           // the average player's skill
  real<lower=0> sigma;  // the spread of skill
  vector[players] eta;  // distances from average, in sigmas
  ordered[2] kappa;     // cut points for the number of winners
  real delta;           // the log odds that both teams win a question
}
transformed parameters {
  // Players as a population.
  vector[players] beta = alpha + sigma * eta;

  // One question, one winner. Nobody's skill is 0; lambda = K theta.
  array[trios] vector[4] trio_theta;
  matrix[trios, 4] trio_lambda;
  for (g in 1:trios) {
    trio_theta[g] = softmax(append_row(beta[trio_players[g]], 0));
    trio_lambda[g] = sum(trio_points[g]) * trio_theta[g]';
  }

  // How many points a question awards.
  vector[2] omega = inv_logit(kappa);
  vector[3] phi = [omega[1], omega[2] - omega[1], 1 - omega[2]]';

  // Two winners.
  array[pairs] vector[3] pair_Psi;
  for (q in 1:pairs) {
    pair_Psi[q] = among_two(softmax(beta[pair_players[q]]));
  }

  // Four players: a longer softmax.
  array[fours] vector[5] four_theta;
  array[fours] vector[5] four_lambda;
  for (g in 1:fours) {
    four_theta[g] = softmax(append_row(beta[four_players[g]], 0));
    four_lambda[g] = sum(four_points[g]) * four_theta[g];
  }

  // Two teams: a team's skill is the sum of its players'.
  array[duels] vector[3] duel_theta;
  array[duels] vector[3] duel_lambda;
  for (g in 1:duels) {
    vector[4] b = beta[duel_players[g]];
    duel_theta[g] = softmax([b[1] + b[2], b[3] + b[4], 0]');
    duel_lambda[g] = sum(duel_points[g]) * duel_theta[g];
  }
}
model {
  // Priors.
  target += normal_lpdf(alpha | 0, 1);
  target += normal_lpdf(sigma | 0, 1);
  target += normal_lpdf(eta | 0, 1);
  target += normal_lpdf(kappa | 0, 1.5);
  target += normal_lpdf(delta | -2, 0.5);

  // Three players: how many won, who won alone, and who in a pair.
  for (g in 1:trios) {
    target += multinomial_lpmf(trio_sizes[g] | phi);
  }
  for (p in 1:4) {
    target += poisson_lpmf(trio_points[:, p] | trio_lambda[:, p]);
  }
  for (p in 1:3) {
    target += bernoulli_lpmf(pair_won[:, p] | pair_Psi[:, p]);
  }

  // Four players, and two teams.
  for (g in 1:fours) {
    target += poisson_lpmf(four_points[g] | four_lambda[g]);
  }
  for (g in 1:duels) {
    int asked = sum(duel_points[g]) + duel_shared[g];
    target += poisson_lpmf(duel_points[g] | duel_lambda[g]);
    target += binomial_logit_lpmf(duel_shared[g] | asked, delta);
  }
}
