<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.pool</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pool-spring-boot-starter</artifactId>
  <name>Pool Spring Boot starter</name>
  <description>Turns the pools named in application.yml into Executor and TaskScheduler beans.</description>
</project>
