package dev.shunt.core.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  @ParameterizedTest
  @ValueSource(strings = {"64k", "64K", "64KiB", "64kb", "65536", "65536B", " 64 k ", "0.0625m"})
  void sizesReadAlike(String size) {
    assertThat(parse("ring=" + size).ringBytes).isEqualTo(65536);
  }

  @ParameterizedTest
  @CsvSource({"100us,100000", "100µs,100000", "1.5ms,1500000", "2S,2000000000", "7ns,7"})
  void durationsHaveUnits(String duration, long nanos) {
    assertThat(parse("spin=" + duration).spinNanos).isEqualTo(nanos);
  }

  @Test
  void decimalsAreExact() {
    for (long millis = 1; millis < 10_000; millis++) {
      String seconds = BigDecimal.valueOf(millis, 3) + "s";
      assertThat(new Setting("spin", seconds).nanos()).isEqualTo(millis * 1_000_000);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "rign=4k|unknown option 'rign'; did you mean 'ring'?",
        "log=info,shm_dir=/x|did you mean 'shm-dir'?",
        "pair=allways|bad value 'allways' for pair: did you mean 'always'?",
        "enabled=ture|did you mean 'true'?",
        "spin=100|expected a duration with a unit",
        "memory=-1|expected a size",
        "memory=99999999999t|expected a size",
        "memory=99999999999.5t|expected a size",
        "memory=1.2.3g|expected a size",
        "ring=100k|did you mean 131072?",
        "ring=1|did you mean 64?",
        "ring=4g|did you mean 268435456?",
        "ports=80-70|expected ports from 1 to 65535",
        "ports=80+|expected ports from 1 to 65535",
        "faults=shrot-read|unknown fault 'shrot-read'; did you mean 'short-read'?",
        "faults=legal+reset:aftr=1|unknown key 'aftr' in the fault 'reset:aftr=1'; did you mean 'after'?",
        "faults=short-read:rate=2|expected a number from 0 to 1",
        "faults=stall:time=5|expected a duration with a unit",
        "faults=reset:connection=3|expected such as d1",
        "faults=reset:read=1:contains=a|has two aims",
        "faults=reset:read=0|expected a whole number from 1",
        "faults=reset:write=1:direction=in|needs no direction",
        "faults=short-read:write=1|unknown key 'write'",
        "faults=reset:contains=100%|%25",
        "faults=bandwidth:limit=0|expected at least 1",
        "faults=+|expected at least one rule",
        "faults=@/no/such/file|No such file",
        "trace=a;log=info|holds a second option, 'log': separate options with commas",
        "name=a log-file=x|holds a second option, 'log-file'",
        "pair=never,faults=legal:seed=3|holds a second option, 'seed'",
        "trace=~bob/x|cannot tell whose home '~bob/x' means",
        "trace=~/x|HOME is not set",
        "name|expected a value"
      })
  void aMistakeIsNamed(String argument, String message) {
    assertThatExceptionOfType(OptionException.class)
        .isThrownBy(() -> parse(argument))
        .withMessageContaining(message);
  }

  @Test
  void anArgumentBeatsAPropertyWhichBeatsAVariable() {
    Properties properties = properties("shunt.name", "property");
    Map<String, String> variables = Map.of("SHUNT_NAME", "variable", "SHUNT_SHM_DIR", "/v");

    assertThat(new Options("name=argument", properties, variables).name).isEqualTo("argument");
    assertThat(new Options("", properties, variables).name).isEqualTo("property");
    assertThat(new Options("", new Properties(), variables).name).isEqualTo("variable");
    assertThat(new Options("", properties, variables).shmDir).isEqualTo("/v");
  }

  @Test
  void onlyAMisspeltVariableIsAnError() {
    assertThat(
            new Options("", new Properties(), Map.of("SHUNT_JAR_DIR", "/opt", "SHUNT_HOME", "/"))
                .active)
        .isTrue();
    assertThatExceptionOfType(OptionException.class)
        .isThrownBy(() -> new Options("", new Properties(), Map.of("SHUNT_RIGN", "4k")))
        .withMessageContaining("did you mean 'SHUNT_RING'?");
  }

  @Test
  void aPathMayHoldACommaOrAnEqualsSign() {
    assertThat(parse("shm-dir=/a,b/c=d,log=info,").shmDir).isEqualTo("/a,b/c=d");
  }

  @Test
  void everyPathMayBeginWithATilde(@TempDir Path home) throws IOException {
    Files.writeString(home.resolve("rules"), "\uFEFFreset\r\n");
    Options options =
        new Options(
            "trace=~/x,log-file=~/a~,faults=@~/rules",
            new Properties(),
            Map.of("HOME", home.toString(), "SHUNT_SHM_DIR", "~"));

    assertThat(List.of(options.traceDir, options.logFile, options.shmDir))
        .containsExactly(home + "/x", home + "/a~", home.toString());
    assertThat(options.faults).extracting(rule -> rule.kind).containsExactly(FaultKind.RESET);
  }

  @ParameterizedTest
  @CsvSource({"0,,a.Main", "0,4294967290,a.Main", "0,0,rank-0", "3,12,rank-3", "3,,rank-3"})
  void onlyATaskOfSrunHasSlurmsRank(String rank, String step, String name) {
    Map<String, String> variables = new HashMap<>(Map.of("SLURM_PROCID", rank));
    variables.compute("SLURM_STEP_ID", (key, absent) -> step);

    assertThat(ProcessName.of(properties("sun.java.command", "a.Main"), variables)).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource({"rank-0,true", "a.Main,true", "b.Main,false", "'a.Main,name=x',false"})
  void aRankIsSelectedByItsMainClassToo(String glob, boolean active) {
    Properties main = properties("sun.java.command", "a.Main");

    assertThat(new Options("processes=" + glob, main, Map.of("PMI_RANK", "0")).active)
        .isEqualTo(active);
  }

  @Test
  void aNameMayHoldThePid() {
    assertThat(parse("name=svc-%p").name).isEqualTo("svc-" + ProcessHandle.current().pid());
  }

  @Test
  void aPlusJoinsRulesAndPortsAlike() {
    List<FaultRule> rules =
        parse("faults=short-read:rate=10%+reset:port=5432+9000-9100:after=4k").faults;

    assertThat(rules)
        .extracting(rule -> rule.kind)
        .containsExactly(FaultKind.SHORT_READ, FaultKind.RESET);
    assertThat(rules.get(0).rate).isEqualTo(0.1);
    assertThat(rules.get(1).after).isEqualTo(4096);
    assertThat(rules.get(1).target.includesEither(0, 9050)).isTrue();
    assertThat(rules.get(1).target.includesEither(0, 80)).isFalse();
  }

  @Test
  void portsSelectByEitherEnd() {
    Options options = parse("ports=5432+9000-9100,skip-ports=9050");

    assertThat(options.handles(0, 5432)).isTrue();
    assertThat(options.handles(9100, 40000)).isTrue();
    assertThat(options.handles(9101, 40000)).isFalse();
    assertThat(options.handles(9050, 5432)).isFalse();
  }

  @Test
  void aProcessIsNamedByRankThenJarThenMainClass() {
    Properties jar =
        properties(
            "sun.java.command", "/my apps/db.jar -p 1", "java.class.path", "/my apps/db.jar");
    Properties main = properties("sun.java.command", "a.Main x", "java.class.path", "lib.jar");

    assertThat(ProcessName.of(jar, Map.of("PMI_RANK", "3"))).isEqualTo("rank-3");
    assertThat(
            ProcessName.of(
                jar, Map.of("PMI_RANK", "0", "SLURM_PROCID", "0", "OMPI_COMM_WORLD_RANK", "5")))
        .as("Open MPI inside srun")
        .isEqualTo("rank-5");
    assertThat(ProcessName.of(jar, Map.of())).isEqualTo("db.jar");
    assertThat(ProcessName.of(main, Map.of())).isEqualTo("a.Main");
  }

  @ParameterizedTest
  @CsvSource({"*,true", "kafka*,true", "*.Kafka,true", "k?fka.*a,true", "kafka,false", "*z*,false"})
  void processesSelectsByGlob(String glob, boolean active) {
    assertThat(parse("name=kafka.Kafka,processes=" + glob).active).isEqualTo(active);
  }

  private static Options parse(String argument) {
    return new Options(argument, new Properties(), Map.of());
  }

  private static Properties properties(String... keysAndValues) {
    Properties properties = new Properties();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      properties.setProperty(keysAndValues[i], keysAndValues[i + 1]);
    }
    return properties;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"GET /a|GET /a", "a%3Ab%2c%2B%25|a:b,+%", "k=v|k=v", "é|Ã©"})
  void anAimsTextIsBytes(String typed, String bytes) {
    assertThat(parse("faults=reset:contains=" + typed + ":count=1").faults.get(0).aim.text)
        .isEqualTo(bytes);
  }
}
