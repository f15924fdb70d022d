// Latent skill from who won each question.
//
// A "side" is a player or a team, listed once however many games it plays.
// The data choose between the published and the current model.
// Lists of lists come as sparse matrices: all the items, and where each row starts.
// Every sum is written out as a sparse product, since a function of our own
// would cost the compiler's fast memory layout, and nearly half the speed.
data {
  int<lower=1> players;
  int<lower=0> effects;                 // shifts that belong to no player, such as a host's

  // Priors: the locations and scales of normal distributions.
  real average_location;
  real<lower=0> average_scale;
  real<lower=0> spread_scale;
  real<lower=0> skill_degrees_of_freedom;  // of Student's t, or 0 for normal skills
  real<lower=0> host_scale;
  real cut_location;
  real<lower=0> cut_scale;
  real shiny_location;
  real<lower=0> shiny_scale;
  real team_location;
  real<lower=0> team_scale;
  int<lower=0, upper=1> prior_only;

  // A small league is sampled in other variables. The posterior is the same.
  int<lower=0, upper=1> rescaled;
  vector<lower=0>[rescaled * players] information;  // roughly, 1 / variance from the games alone

  // A side's strength is the sum of its players' skills and of its effects.
  int<lower=1> sides;
  int<lower=1> seats_size;              // the players on each side
  array[seats_size] int<lower=1, upper=players> seats;
  array[sides + 1] int<lower=1> seats_start;
  int<lower=0> shifts_size;             // the effects on each side
  array[shifts_size] int<lower=1, upper=effects> shifts;
  array[sides + 1] int<lower=1> shifts_start;

  // Questions won by one side, or by nobody.
  int<lower=1> games;
  int<lower=1> rivals_size;             // the sides in each game
  array[rivals_size] int<lower=1, upper=sides> rivals;
  array[games + 1] int<lower=1> rivals_start;
  vector<lower=0>[games] asked;
  vector<lower=0>[sides] points;

  // Questions won by a set of sides. A "pool" is a set's losers with some of its winners.
  int<lower=0> sets;
  int<lower=0> losers_size;             // the sides outside each set
  array[losers_size] int<lower=1, upper=sides> losers;
  array[sets + 1] int<lower=1> losers_start;
  int<lower=0> pools;
  int<lower=0> members_size;            // the sides in each pool
  array[members_size] int<lower=1, upper=sides> members;
  array[pools + 1] int<lower=1> members_start;
  int<lower=0> terms_size;              // each set's pools
  array[terms_size] int<lower=1, upper=pools> terms;
  array[sets + 1] int<lower=1> terms_start;
  vector[terms_size] signs;             // each pool's sign in the inclusion and exclusion
  // The article's three Bernoulli terms also count each pair that did not win.
  vector<lower=0, upper=1>[sets] won;
  vector<lower=0>[sets] times;          // how often the set won, or did not

  // How many sides win a question.
  int<lower=1> kinds;
  vector<lower=0, upper=1>[kinds] shininess;
  array[kinds] int<lower=0> kind_asked;
  array[kinds] int<lower=0> kind_shared;
  int<lower=0> further_chances;         // times that a third or later side could have joined
  int<lower=0, upper=further_chances> further_joins;
  int<lower=0, upper=1> shiny_rule;     // current model: shiny questions have their own rate
  int<lower=0, upper=1> published;      // the article's term for team games
  int<lower=0> team_asked;
  int<lower=0, upper=team_asked> team_shared;
}
transformed data {
  vector[seats_size] seat_ones = rep_vector(1, seats_size);
  vector[shifts_size] shift_ones = rep_vector(1, shifts_size);
  vector[rivals_size] rival_ones = rep_vector(1, rivals_size);
  vector[losers_size] loser_ones = rep_vector(1, losers_size);
  vector[members_size] member_ones = rep_vector(1, members_size);
  vector[rescaled * players] share = information / sum(information);
}
parameters {
  real alpha;                           // the average player's skill
  real<lower=0> sigma;                  // the spread of skill
  vector[players] eta;                  // each player's distance from average, in sigmas
  vector[effects] effect;
  ordered[2] kappa;                     // cut points: at most one winner, at most two
  array[shiny_rule] real shiny_logit;   // log odds that a shiny question is shared
  array[published] real delta;          // log odds that both teams win a question
}
model {
  real average = alpha;
  vector[players] distance = eta;
  if (rescaled) {
    // Many games fix a few players' mean and their differences, whatever sigma is. So alpha
    // stands for that mean, and eta for the rest, in units of its uncertainty given sigma.
    real centre = dot_product(share, eta);
    vector[players] stretch = sqrt(1 + square(sigma) * information);
    // Only the priors say how far these players' mean is from the average, in sigmas.
    real pull = dot_self(share) / square(average_scale);
    real squeeze = 1 + square(sigma) * pull;
    real common = sigma * pull * (alpha - average_location) / squeeze + centre / sqrt(squeeze);
    average = alpha - sigma * common;
    distance = common + (eta - centre) ./ stretch;
    // The Jacobian.
    target += log(dot_product(share, stretch)) - sum(log(stretch)) - log(squeeze) / 2;
  }

  average ~ normal(average_location, average_scale);
  sigma ~ normal(0, spread_scale);
  if (skill_degrees_of_freedom > 0) {
    distance ~ student_t(skill_degrees_of_freedom, 0, 1);
  } else {
    distance ~ std_normal();
  }
  effect ~ normal(0, host_scale);
  kappa ~ normal(cut_location, cut_scale);
  shiny_logit ~ normal(shiny_location, shiny_scale);
  delta ~ normal(team_location, team_scale);

  if (!prior_only) {
    vector[players] skill = average + sigma * distance;
    vector[sides] strength = csr_matrix_times_vector(
      sides, players, seat_ones, seats, seats_start, skill);
    if (effects > 0) {
      strength = strength + csr_matrix_times_vector(
        sides, effects, shift_ones, shifts, shifts_start, effect);
    }
    vector[sides] weight = exp(strength);

    // A game's Poisson rates add up to a constant, which leaves the log softmax.
    // Nobody has strength 0, so weight 1. Adding it here avoids log1p, which is slow.
    vector[games] total = 1 + csr_matrix_times_vector(
      games, sides, rival_ones, rivals, rivals_start, weight);
    target += dot_product(points, strength) - dot_product(asked, log(total));

    if (sets > 0) {
      // A set misses if any of its sides is drawn after a loser. That befalls all of a pool's
      // winners with probability lost / pooled, and inclusion and exclusion gives "any".
      // This equals the sum over the forking paths, with fewer terms.
      vector[sets] lost = csr_matrix_times_vector(
        sets, sides, loser_ones, losers, losers_start, weight);
      vector[pools] pooled = csr_matrix_times_vector(
        pools, sides, member_ones, members, members_start, weight);
      vector[sets] chance = won + lost .* csr_matrix_times_vector(
        sets, pools, signs, terms, terms_start, inv(pooled));
      target += dot_product(times, log(chance));
    }

    real shared = inv_logit(-kappa[1]);
    real shiny_shared = shiny_rule ? inv_logit(shiny_logit[1]) : shared;
    kind_shared ~ binomial(kind_asked, shared + shininess * (shiny_shared - shared));
    further_joins ~ binomial(further_chances, inv_logit(-kappa[2]) / shared);
    team_shared ~ binomial_logit(team_asked, delta);
  }
}
