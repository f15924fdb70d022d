// A tossup as a race between everyone in the room.
//
// A player buzzes correctly at the rate exp(skill + ease + pace): their own skill, the ease of
// the question, and the pace of the stretch of it that is being read. The first correct buzz
// ends the race. A neg stops the clock with no winner, and so does running out of time.
//
// The log likelihood is the sum of the winners' log rates, less everyone's rate times the time
// for which they could have buzzed. So it needs only counts and exposures.
data {
  int<lower=1> players;
  int<lower=2> questions;
  int<lower=2> stretches;   // equal parts of a question, then the pause after it: each lasts 1
  int<lower=1> rooms;       // a room is both teams, for as long as their line-ups stand

  // The races won by each player, on each question and in each stretch.
  vector<lower=0>[players] player_wins;
  vector<lower=0>[questions] question_wins;
  vector<lower=0>[stretches] stretch_wins;

  // Who is in each room: a sparse matrix of rooms by players, row after row.
  int<lower=1> seat_count;
  vector<lower=0>[seat_count] seat_weight;
  array[seat_count] int<lower=1, upper=players> seat_column;
  array[rooms + 1] int<lower=1, upper=seat_count + 1> seat_start;

  // Where each room's races stopped: likewise, with a column for the end of each stretch of each
  // question. A race that stopped inside a stretch is split between that stretch's two ends.
  int<lower=0> stop_count;
  vector<lower=0>[stop_count] stop_weight;
  array[stop_count] int<lower=1, upper=questions * stretches> stop_column;
  array[rooms + 1] int<lower=1, upper=stop_count + 1> stop_start;

  // Races won in the pause, at a moment that nobody recorded. Above, they stop where it begins.
  int<lower=0> late;
  array[late] int<lower=1, upper=rooms> late_room;
  array[late] int<lower=1, upper=questions> late_question;

  // The prior's doubt about the spread of ease, on the log scale.
  real<lower=0> ease_doubt;

  // How far each effect is sampled as it is (1), or in units of its spread (0). This only suits
  // the sampler to the amount of data: no choice of it changes the model.
  vector<lower=0, upper=1>[players] skill_centring;
  real<lower=0, upper=1> ease_centring;
}
parameters {
  real<lower=0> skill_spread;
  real<lower=0> ease_spread;
  vector[players] skill_raw;
  sum_to_zero_vector[questions] ease_raw;
  // The data fixes sums of skill, ease and pace far better than any one of them. These are
  // nearly independent of each other, which the paces themselves are not.
  real level;                       // ease plus pace, at the typical winning buzz
  vector[stretches - 1] earlier;    // each stretch's pace, less that of the pause
}
model {
  vector[players] skill_unit = exp(skill_centring * log(skill_spread));
  real ease_unit = ease_spread ^ ease_centring;
  vector[players] skill = skill_spread * (skill_raw - skill_centring * level) ./ skill_unit;
  vector[questions] ease = ease_spread / ease_unit * ease_raw;
  vector[stretches] shape = append_row(earlier, 0);
  real shape_and_ease = dot_product(stretch_wins, shape) + dot_product(question_wins, ease);
  vector[stretches] pace = level + shape - shape_and_ease / (sum(player_wins) + 1);

  skill_spread ~ lognormal(0, 0.5);
  ease_spread ~ lognormal(-0.5, ease_doubt);
  skill_raw ~ normal(skill_centring * level, skill_unit);   // skill ~ normal(0, skill_spread)
  ease_raw ~ normal(0, ease_unit);                          // ease ~ normal(0, ease_spread)
  target += log(ease_unit);                                 // with one fewer that is free
  // Clues get easier. The paces are linear in `level` and `earlier`, so they need no Jacobian.
  target += normal_lupdf(pace[2:] - pace[:stretches - 1] | 0.5, 0.75);
  target += normal_lupdf(pace[stretches] | -2, 1.5);

  // The winners' log rates.
  target += dot_product(player_wins, skill) + dot_product(question_wins, ease)
    + dot_product(stretch_wins, pace);

  // The chance that nobody buzzed any sooner.
  vector[rooms] room_rate = csr_matrix_times_vector(
    rooms, players, seat_weight, seat_column, seat_start, exp(skill));
  vector[questions] question_rate = exp(ease);
  if (stop_count) {
    vector[questions * stretches] so_far = to_vector(question_rate * cumulative_sum(exp(pace))');
    target += -dot_product(room_rate, csr_matrix_times_vector(
      rooms, questions * stretches, stop_weight, stop_column, stop_start, so_far));
  }

  // The same for the pause, averaged over the moment of the buzz.
  vector[late] hazard = room_rate[late_room] .* question_rate[late_question] * exp(pace[stretches]);
  target += sum(log(-expm1(-hazard) ./ hazard));
}
