<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.shunt</groupId>
    <artifactId>shunt-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shunt-applications</artifactId>
  <packaging>pom</packaging>
  <description>Real applications, each with its own class path, for the tests and the benchmarks.</description>

  <modules>
    <module>http</module>
    <module>jetty</module>
    <module>tomcat</module>
    <module>spring-mvc</module>
    <module>spring-webflux</module>
    <module>grpc</module>
    <module>kafka</module>
    <module>spark</module>
    <module>databases</module>
    <module>incidents</module>
    <module>native</module>
    <module>netty-suite</module>
    <module>netty-suite-4.1</module>
    <module>agents</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <grpc.version>1.85.1</grpc.version>
    <jetty.version>12.1.15</jetty.version>
    <!-- Spring Boot, and its own choice of the libraries whose versions the parent manages. -->
    <spring-boot.version>4.2.0</spring-boot.version>
    <spring-boot.logback.version>1.6.6</spring-boot.logback.version>
    <spring-boot.netty.version>4.2.20.Final</spring-boot.netty.version>
  </properties>

  <!-- Each module leaves target/app.jar and target/lib. One that brings its own Netty sets
       netty.version, or the parent's would replace it. -->
  <build>
    <finalName>app</finalName>
    <pluginManagement>
      <plugins>
        <!-- Adds target/app-fat.jar. -->
        <plugin>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-maven-plugin</artifactId>
          <version>${spring-boot.version}</version>
          <executions>
            <execution>
              <goals>
                <goal>repackage</goal>
              </goals>
              <configuration>
                <classifier>fat</classifier>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- A library of an earlier build would stay on the class path. -->
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>stale-libraries</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}/lib</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>libraries</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <prependGroupId>true</prependGroupId>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
