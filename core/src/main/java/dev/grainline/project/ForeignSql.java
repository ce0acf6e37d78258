package dev.grainline.project;

import dev.grainline.config.SqlSource;
import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.internal.Lack;
import dev.grainline.materialization.ModelNode;
import dev.grainline.template.internal.TaggedSql;
import java.util.Optional;

/** Refuses, before anything runs, SQL that is written for another engine than the target's. */
final class ForeignSql {
  private ForeignSql() {}

  static void check(ModelNode model, Dialect dialect, Diagnostics diagnostics) {
    for (SqlSource source : model.templates().keySet()) {
      TextFile file = source.text().file();
      TaggedSql tagged =
          new TaggedSql(
              model.template(source),
              path -> Optional.of(file).filter(own -> own.path().equals(path)));
      for (Lack lack : dialect.lacks(tagged.sql())) {
        diagnostics.error(
            tagged.locate(lack.range()),
            dialect.name() + " has no " + lack.name(),
            lack.instead() + "; or give each engine its own text with {{#" + dialect.name() + "}}");
      }
    }
  }
}
