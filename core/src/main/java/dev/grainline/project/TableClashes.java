package dev.grainline.project;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Checks that each model has a table of its own. */
final class TableClashes {
  private TableClashes() {}

  static void check(Project project, Diagnostics diagnostics) {
    String internal = project.places().internalSchema();
    Map<String, String> owners = new HashMap<>();
    for (ModelNode model : project.models()) {
      Model declared = model.declared();
      TableName table = project.table(model);
      String other = owners.putIfAbsent(table.toString().toLowerCase(Locale.ROOT), model.name());
      if (other != null) {
        diagnostics.error(
            declared.at(ModelKeys.ALIAS),
            model.name() + " and " + other + " would both be " + table,
            "give one another alias or schema");
      }
      if (table.schema().equalsIgnoreCase(internal)) {
        diagnostics.error(
            declared.at(ModelKeys.SCHEMA),
            "the schema " + internal + " holds Grainline's own tables",
            "choose another");
      }
      declared
          .find(ModelKeys.RENAMED_FROM)
          .filter(former -> project.has(Ref.model(former)))
          .ifPresent(
              former ->
                  diagnostics.error(
                      declared.at(ModelKeys.RENAMED_FROM),
                      "there is still a model \"" + former + "\"",
                      "remove that model, or this key"));
    }
  }
}
