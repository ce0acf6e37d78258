package dev.grainline.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrorMessagesTest {
  @Test
  void aSubscriptInTheQuotedQueryIsNotTakenForTheConditionsName() {
    SQLException failure =
        new SQLException(
            """
        Error running query: [INVALID_ARRAY_INDEX] The index 2 is out of bounds. SQLSTATE: 22003
        == SQL (line 1, position 8) ==
        SELECT n[2] , m [AT] FROM t
        """);
    assertThat(new SparkDriver(List.of()).explain(failure, ""))
        .hasMessage("The index 2 is out of bounds.");
  }
}
