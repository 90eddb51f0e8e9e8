<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.shunt</groupId>
    <artifactId>shunt-applications</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>shunt-application-netty-suite-4.1</artifactId>
  <description>The same tests and launcher, with Netty 4.1's libraries.</description>

  <properties>
    <netty.version>4.1.137.Final</netty.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-testsuite</artifactId>
        <version>${netty.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-application-netty-suite</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The parent has these two for tests only. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
