#pragma once

#include <functional>
#include <optional>
#include <string>

#include "jobs/job.h"
#include "jobs/target.h"

// Saves a typed output its pass of inference, where the input's head foretells the types. Records
// are written under those while they are all profiled. The file is kept only if the types that the
// profile ends in would have given the same bytes, so its bytes never depend on the guess.

namespace riffle {

// The types of the head, for the file at `path` in a format with these traits. Empty where a guess
// is not worth making, or could not be taken back.
std::optional<OutputColumns> guess_types(Job& job, const Format::Traits& traits,
                                         const std::string& path);

// Reads the job's table, hands `deliver` the records of an encoder that was made for the guess, and
// has the table remember its true types. Returns whether those records stand.
bool write_on_guess(Job& job, const OutputColumns& guess, const Format::Traits& traits,
                    const Encoder& encoder, const std::function<void(Work&, Turn&)>& deliver);

// Takes back records that do not stand, and their file, whose sink must be gone.
void withdraw_guess(Job& job);

// All of that, for a job that only copies its records to one output. Returns the report of a job
// that is done. Otherwise nothing is written or booked.
std::optional<Report> write_with_guessed_types(Job& job, Style style);

}  // namespace riffle
