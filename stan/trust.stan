// Who wins a question that exactly one of three players wins.
// The data switch each part on or off, so one program serves every step of its chapter.
data {
  // A row for each seat: the first game's three, then the second's, and so on.
  int<lower=1> games;
  int<lower=1> players;
  array[3 * games] int<lower=1, upper=players> player;
  vector<lower=0>[3 * games] points;      // the questions that this player alone won
  int<lower=0> covariates;
  matrix[covariates, 3 * games] x;        // anything else that is known of each seat

  // 0 holds a game out. With every game held out, the draws are from the prior.
  vector<lower=0, upper=1>[games] seen;

  int<lower=0, upper=1> has_skill;        // with no skill, players are equal
  int<lower=0, upper=1> has_form;
  int<lower=0, upper=1> heavy_tails;
  real<lower=0> spread_scale;             // of the priors on sigma and tau
  real<lower=0> effect_scale;             // of the prior on gamma
}
transformed data {
  // Counts are all that the likelihood needs. A game that is held out has none.
  matrix[3, games] counts = diag_post_multiply(to_matrix(points, 3, games), seen);
  vector[3 * games] won = to_vector(counts);
  row_vector[games] asked = [1, 1, 1] * counts;
  row_vector[3] thirds = [1, 1, 1] / 3;
}
parameters {
  array[has_skill] real<lower=0> sigma;   // the spread of skill
  vector[has_skill * players] eta;        // each player's skill, in sigmas
  array[has_form] real<lower=0> tau;      // the spread of form on the night
  vector[has_form * 3 * games] zeta;      // each appearance's form, in taus
  row_vector[covariates] gamma;           // each covariate's effect
}
model {
  sigma ~ normal(0, spread_scale);
  tau ~ normal(0, spread_scale);
  if (heavy_tails) {
    eta ~ student_t(4, 0, 1);
  } else {
    eta ~ std_normal();
  }
  zeta ~ std_normal();
  gamma ~ normal(0, effect_scale);

  vector[3 * games] strength = rep_vector(0, 3 * games);
  if (has_skill) strength = strength + sigma[1] * eta[player];
  if (has_form) strength = strength + tau[1] * zeta;
  if (covariates) strength = strength + (gamma * x)';

  // Each point adds log(3 * chance): its winner's weight over the game's mean weight.
  row_vector[games] mean_weight = thirds * to_matrix(exp(strength), 3, games);
  target += dot_product(won, strength) - dot_product(asked, log(mean_weight));
}
