enum Light { Red, Amber, Green }
fn may_go(Light light) bool {
   match light {
      Light.Green -> true
   }
}
print(may_go(Light.Red))
