package dev.grainline.ledger;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Warehouses that releases wrote on Trino must open in every later one. */
class TrinoFormatsTest extends Conformance {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void eachFormatOpensWithNothingToRebuildAndTakesALateFile(int number) throws IOException {
    FormatFixture fixture = new FormatFixture(FormatsTest.folder(number), "trino");
    TestProject p =
        project(TestEngine.TRINO).execute(fixture.drops()).execute(fixture.statements());
    try {
      FormatsTest.check(p, TrinoFixture.targets(fixture, TestEngine.trinoUrl()));
    } finally {
      p.execute(fixture.drops());
    }
  }
}
