package dev.grainline.ledger;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Warehouses that releases wrote on PostgreSQL must open in every later one. */
class PostgresFormatsTest extends Conformance {
  @Test
  void format2OpensWithNothingToRebuildAndTakesALateFile() throws IOException {
    FormatFixture fixture = new FormatFixture(FormatsTest.folder(2), "postgres");
    TestProject p =
        project(TestEngine.POSTGRES).execute(fixture.drops()).execute(fixture.statements());
    try {
      FormatsTest.check(
          p,
          fixture.targets(
              "url: '%s', user: builder, password: test-builder-secret"
                  .formatted(TestEngine.postgresUrl())));
    } finally {
      p.execute(fixture.drops());
    }
  }
}
