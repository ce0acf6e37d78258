package dev.grainline.additivity;

import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.template.Template;
import java.util.List;
import java.util.Optional;

/** Judges the sums that windows take in a model's YAML. */
record WindowSums(String model, Optional<Declaration> declaration, Diagnostics diagnostics) {
  Sums in(String column, Template sql) {
    Optional<AdditivityKeys.Rule> rule = declaration.map(own -> own.rules().get(column));
    return (value, kept) -> {
      List<Hazard> stopping =
          value.hazards().stream()
              .filter(hazard -> hazard.verdict() != Hazard.Verdict.VOUCHED && hazard.stops(kept))
              .filter(hazard -> rule.filter(own -> own.waives(hazard)).isEmpty())
              .toList();
      if (!stopping.isEmpty()) {
        diagnostics.doubt(
            Diagnostic.warning(
                sql.at(),
                "the window of %s in %s is not proved right to add up its rows%s"
                    .formatted(
                        column, model, Refusals.fault(Refusals.told(stopping).get(0), Stay.NEVER)),
                "compute it from the rows that it was made of\nor "
                    + Refusals.vouching(column, model)));
      }
    };
  }
}
