// Latent skill from the order of each round, and nothing else (Plackett-Luce).
//
// Think of a round as a race in which a player's time is exponential, with rate
// exp(skill). A tie is a group whose order is unknown: all that we saw is that
// they finished before everyone below them. A missed round is no entry at all.
data {
  int<lower=2> players;
  int<lower=1> entries;                 // round after round, each from worst to best
  array[entries] int<lower=1, upper=players> player;

  // Entries that are above someone and tied with nobody, and where their rounds start.
  int<lower=0> singles;
  array[singles] int<lower=1, upper=entries> single;
  array[singles] int<lower=1, upper=entries> single_round_start;

  // The same for members of a tie, with where the tie starts and its number.
  int<lower=0> ties;
  int<lower=0> members;
  array[members] int<lower=1, upper=entries> member;
  array[members] int<lower=1, upper=entries> member_round_start;
  array[members] int<lower=1, upper=entries> member_tie_start;
  array[members] int<lower=1, upper=ties> member_tie;
}
parameters {
  real<lower=0> sigma;                  // the spread of skill
  sum_to_zero_vector[players] eta;      // each player's distance from average, in sigmas
  // When the first player below each tie finished, in units of its expectation.
  // Sampling it sums over the orders within the tie, exactly and in linear time.
  vector<lower=0>[ties] deadline;
}
model {
  sigma ~ std_normal();
  eta ~ std_normal();
  deadline ~ exponential(1);

  vector[entries] skill = sigma * eta[player];
  vector[entries] rate = exp(skill);
  vector[entries] before = cumulative_sum(rate) - rate;

  // A player on their own finished first among themselves and all those below.
  target += sum(skill[single])
    - sum(log(rate[single] + before[single] - before[single_round_start]));

  // Each member of a tie finished before its deadline.
  vector[members] below = before[member_tie_start] - before[member_round_start];
  target += sum(log1m_exp(-deadline[member_tie] .* rate[member] ./ below));
}
