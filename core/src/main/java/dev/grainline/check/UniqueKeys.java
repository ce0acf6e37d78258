package dev.grainline.check;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.model.Declared;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds what a source's or a model's own tests say about its keys. */
public final class UniqueKeys {
  private UniqueKeys() {}

  /** Each list of columns that a blocking {@code unique} test covers in all rows. */
  public static List<List<String>> of(Declared owner) {
    List<List<String>> keys = new ArrayList<>();
    for (Named<Settings> column : owner.columns()) {
      if (binding(column.value().get(Checks.COLUMN_TESTS))
          .anyMatch(test -> test.has(Unique.OF_COLUMN.key()))) {
        keys.add(List.of(column.name()));
      }
    }
    binding(owner.settings().get(Checks.TESTS))
        .flatMap(test -> test.find(Unique.OF_COLUMNS.key()).stream())
        .forEach(options -> keys.add(options.get(Unique.COLUMNS)));
    return keys;
  }

  private static Stream<Settings> binding(List<Settings> tests) {
    return tests.stream()
        .filter(
            test ->
                test.get(TestShape.SEVERITY).blocks()
                    && !test.has(TestShape.WHERE)
                    && !test.has(Tolerant.WARN_ABOVE)
                    && !test.has(Tolerant.FAIL_ABOVE));
  }
}
