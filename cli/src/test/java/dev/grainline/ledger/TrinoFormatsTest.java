package dev.grainline.ledger;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Warehouses that releases wrote on Trino must open in every later one. */
class TrinoFormatsTest extends Conformance {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void eachFormatOpensWithNothingToRebuildAndTakesALateFile(int number) throws IOException {
    Path format = FormatsTest.folder(number);
    String[] drops = TrinoFixture.drops(format).toArray(String[]::new);
    TestProject p = FormatsTest.withFiles(project(TestEngine.TRINO)).execute(drops);
    p.write(
        "grainline.yml",
        p.read("grainline.yml") + TrinoFixture.target(TestEngine.trinoUrl(), format));
    try {
      p.execute(
          Files.readString(format.resolve(TrinoFixture.FILE))
              .split(TrinoFixture.END_OF_STATEMENT, 0));
      FormatsTest.check(p);
    } finally {
      p.execute(drops);
    }
  }
}
