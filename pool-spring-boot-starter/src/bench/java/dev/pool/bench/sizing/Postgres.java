package dev.pool.bench.sizing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server from Debian's package, on loopback, with its data in a temporary folder. */
final class Postgres implements AutoCloseable {
  private static final Path INSTALLED = Path.of("/usr/lib/postgresql");

  private final Path programs;
  private final Path folder = Files.createTempDirectory("pool-bench");
  private final String data = folder.resolve("data").toString();
  private final int port;

  Postgres() throws IOException {
    try (Stream<Path> versions = Files.list(INSTALLED);
        ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      programs = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
      port = free.getLocalPort();
    }
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    run("initdb", "-D", data, "-U", "bench", "-A", "trust", "--no-sync");
    String options = "-h 127.0.0.1 -p " + port + " -k " + folder;
    run("pg_ctl", "-D", data, "-l", folder + "/log", "-o", options, "-w", "start");
    run(
        "psql",
        "-h",
        "127.0.0.1",
        "-p",
        "" + port,
        "-U",
        "bench",
        "postgres",
        "-c",
        "create table orders as select n % 10000 customer, n total from generate_series(1, 100000) n;"
            + " create index on orders (customer); analyze");
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=bench";
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /** The server does not run as root, so root hands it to the package's own user. */
  private void run(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(isRoot() ? List.of("runuser", "-u", "postgres", "--") : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = process.inputReader().lines().reduce("", (a, b) -> a + "\n" + b);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed:" + output);
    }
  }

  @Override
  public void close() throws IOException {
    run("pg_ctl", "-D", data, "-m", "immediate", "stop");
    FileSystemUtils.deleteRecursively(folder);
  }
}
