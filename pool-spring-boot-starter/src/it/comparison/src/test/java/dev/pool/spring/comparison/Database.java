package dev.pool.spring.comparison;

import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An empty database in memory that outlives the applications that use it. */
final class Database {
  private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";

  /** The test's own way in, apart from any application's connections. */
  final JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(url, "sa", ""));

  Setup connect(Setup setup) {
    return setup.features("jdbc", "transaction").properties("spring.datasource.url=" + url);
  }
}
