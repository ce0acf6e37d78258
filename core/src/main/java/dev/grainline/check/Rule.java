package dev.grainline.check;

import dev.grainline.engine.Dialect;
import dev.grainline.model.Reference;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.List;

/** What a test demands of the rows. A test that Grainline generates implements {@link Query}. */
public sealed interface Rule permits Rule.Query, MeasuredRule, QueryRule {
  /** Text that changes when the rule's meaning does. */
  String definition();

  /** The columns that must exist. */
  default List<String> columns() {
    return List.of();
  }

  /** The user's SQL in it. */
  default List<Template> templates() {
    return List.of();
  }

  /** The relations that it names outside SQL. */
  default List<Reference> references() {
    return List.of();
  }

  /** How far before a partition it reads. */
  default Span lookback(PartitionSize size) {
    return Span.ZERO;
  }

  /** A rule that is a query for what breaks it. */
  non-sealed interface Query extends Rule {
    /**
     * A SELECT with a row for each offence in the subject's range. It has the column {@link
     * Subject#PARTITION}; its other columns are shown as samples.
     */
    String offenders(Subject subject, Dialect dialect);

    /** One line, with no data in it, such as "3 households have more than one income". */
    String complaint(long count);
  }
}
